import type { Geometry } from "geojson";
import { useOperations } from "../api/operations";
import type { Operation } from "../api/types";
import type { Values } from "../forms/ParameterForm";
import { projectStore } from "../workspace/project";

interface Settings {
  method: string;
  /** By method, so that trying another loses nothing. */
  params: Record<string, Values>;
  area?: Geometry;
  setId?: number;
}

export const useClassifySettings = projectStore<Settings>(
  { method: "auto", params: {} },
  "classify",
);

export function useClassifiers(): Operation[] {
  const operations = useOperations();
  const named = (wanted: string) => operations.filter(({ name }) => name === wanted);
  return [
    ...named("auto"),
    ...operations.filter(({ output, inputs }) => output === "model" && inputs.samples),
    ...named("echo"),
  ];
}

export function useClassifier(): Operation | undefined {
  const classifiers = useClassifiers();
  const { method } = useClassifySettings();
  return classifiers.find(({ name }) => name === method) ?? classifiers[0];
}
