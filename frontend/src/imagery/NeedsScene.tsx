import { Button } from "@mantine/core";
import { Image } from "lucide-react";
import { useQueue } from "../samples/store";
import { Empty } from "../ui/Empty";
import { showStep } from "../workspace/frame";
import { useScenesQuery } from "./scenes";

export function NeedsScene() {
  return (
    <Empty
      icon={Image}
      action={
        <Button variant="light" onClick={() => showStep("imagery")}>
          Go to Imagery
        </Button>
      }
    >
      There is no imagery yet. Add a scene first.
    </Empty>
  );
}

/** Fills the map of a project that has neither imagery nor samples. */
export function EmptyMap() {
  const hasSamples = useQueue((queue) => queue.samples.size > 0);
  if (useScenesQuery().data?.length !== 0 || hasSamples) return null;
  return (
    <div className="map-empty">
      <Empty icon={Image}>
        Your imagery will appear here. Add a scene, draw samples of two classes, and press Classify.
      </Empty>
    </div>
  );
}
