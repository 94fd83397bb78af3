import { useEffect } from "react";
import { useMap } from "../map/view";
import { canEdit } from "../team/rights";
import { changeSamples } from "./actions";
import { useClasses } from "./classes";
import { usePaintedSamples, useSampleCanvas } from "./painting";
import { canReshape, reshape } from "./reshaping";
import { useQueue, useSelection } from "./store";

export function SampleLayer({ pane }: { pane: string }) {
  const map = useMap();
  const canvas = usePaintedSamples(pane);
  const classes = useClasses();
  const { keys } = useSelection();
  const [only] = keys.size === 1 ? keys : [];
  const sample = useQueue((queue) => (only ? queue.samples.get(only) : undefined));
  const lifted = sample && canEdit() && canReshape(sample.geometry) ? only : undefined;
  const colour = classes.find(({ id }) => id === sample?.class_id)?.colour;
  // As text, so that the server's echo of a shape does not interrupt the next drag.
  const geometry = lifted && JSON.stringify(sample?.geometry);

  useEffect(() => {
    useSampleCanvas.setState({ canvas });
    return () => useSampleCanvas.setState({ canvas: undefined });
  }, [canvas]);

  useEffect(() => canvas?.setSelection(keys, lifted), [canvas, keys, lifted]);

  useEffect(() => {
    if (!lifted || !geometry) return;
    return reshape(map, JSON.parse(geometry), colour, (changed) =>
      changeSamples([lifted], { geometry: changed }),
    );
  }, [map, lifted, geometry, colour]);

  return null;
}
