/** Any other class map, left of a divider, over the one that is shown. */
import { Select } from "@mantine/core";
import { setParams, useParam } from "../app/address";
import { useClassMap, useClassMaps } from "../classify/results";
import { Swipe } from "../map/Swipe";
import { useTileJson, useTiles } from "../map/tiles";
import { moment } from "../ui/format";

function useOtherMaps() {
  const shown = useClassMap();
  return useClassMaps().filter(({ id }) => id !== shown?.id);
}

export function useSwipedMap() {
  const id = Number(useParam("swipe"));
  return useOtherMaps().find((map) => map.id === id);
}

export function SwipedMapLayer({ pane }: { pane: string }) {
  const [left, right] = [useSwipedMap(), useClassMap()];
  useTiles(pane, useTileJson(left?.layer).data);
  return left && right && <Swipe pane={pane} left={left.name} right={right.name} />;
}

export function SwipePicker() {
  const others = useOtherMaps();
  const swiped = useSwipedMap();
  if (!others.length) return null;
  return (
    <Select
      size="xs"
      label="Swipe against the shown map"
      placeholder="Choose another map"
      clearable
      data={others.map(({ id, name, created_at }) => ({
        value: id,
        label: `${name} · ${moment(created_at)}`,
      }))}
      value={swiped?.id ?? null}
      onChange={(id) => setParams({ swipe: id ?? undefined })}
    />
  );
}
