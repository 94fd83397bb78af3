import { useEffect, useState } from "react";
import { useMap } from "../map/view";
import { projectStore } from "../workspace/project";
import { useClasses } from "./classes";
import { SampleCanvas } from "./SampleCanvas";
import { useSets } from "./sets";
import { sampleQueue } from "./store";

/** The samples on the main map, while their layer is on. */
export const useSampleCanvas = projectStore<{ canvas?: SampleCanvas }>({});

/** Paints the project's samples on this component's map, and keeps them current. */
export function usePaintedSamples(pane: string): SampleCanvas | undefined {
  const map = useMap();
  const classes = useClasses();
  const sets = useSets();
  const [canvas, setCanvas] = useState<SampleCanvas>();

  useEffect(() => {
    const created = new SampleCanvas(sampleQueue(), pane).addTo(map);
    const unsubscribe = sampleQueue().subscribe((changed) => created.update(changed));
    setCanvas(created);
    return () => {
      unsubscribe();
      created.remove();
    };
  }, [map, pane]);

  // As text, because a refetch brings new counts, and a new look repaints every tile.
  const colours = JSON.stringify(classes.map(({ id, colour }) => [id, colour]));
  const heldOut = JSON.stringify(sets.flatMap((set) => (set.purpose === "training" ? [] : set.id)));
  useEffect(() => {
    canvas?.setLook({
      colours: new Map(JSON.parse(colours)),
      heldOutSets: new Set(JSON.parse(heldOut)),
    });
  }, [canvas, colours, heldOut]);
  return canvas;
}
