import { Image, Layers2, PenTool, Share2, Sparkles, Target } from "lucide-react";
import { AssessStep } from "../assess/AssessStep";
import { useAccuracy } from "../assess/accuracy";
import { ClassifyButton } from "../classify/ClassifyButton";
import { ClassifyStep } from "../classify/ClassifyStep";
import { useClassMap } from "../classify/results";
import { FeaturesStep } from "../features/FeaturesStep";
import { ImageryStep } from "../imagery/ImageryStep";
import { useScene } from "../imagery/scenes";
import { SamplesStep } from "../samples/SamplesStep";
import { useTrainedClassCount } from "../samples/sets";
import { ShareStep } from "../share/ShareStep";
import type { Step } from "./frame";

/** The steps on the left, in the order of the work. */
export const steps: [Step, ...Step[]] = [
  {
    id: "imagery",
    title: "Imagery",
    summary: "Add a scene and choose how to see it.",
    icon: Image,
    Body: ImageryStep,
    useDone: () => !!useScene(),
  },
  {
    id: "samples",
    title: "Samples",
    summary: "Name the classes and draw examples.",
    icon: PenTool,
    Body: SamplesStep,
    useDone: () => useTrainedClassCount() >= 2,
  },
  {
    id: "features",
    title: "Features",
    summary: "Choose what the classifier looks at.",
    icon: Layers2,
    Body: FeaturesStep,
  },
  {
    id: "classify",
    title: "Classify",
    summary: "Turn the samples into a map.",
    icon: Sparkles,
    Body: ClassifyStep,
    Footer: ClassifyButton,
    useDone: () => !!useClassMap(),
  },
  {
    id: "assess",
    title: "Assess",
    summary: "See how far the map can be trusted.",
    icon: Target,
    Body: AssessStep,
    useDone: () => !!useAccuracy(),
    panel: "matrix",
  },
  {
    id: "share",
    title: "Share",
    summary: "Take the map to a GIS, a report or a script.",
    icon: Share2,
    Body: ShareStep,
  },
];
