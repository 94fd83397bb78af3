import { Button, Group, Text, Tooltip } from "@mantine/core";
import L from "leaflet";
import { ChevronLeft, ChevronRight, Crosshair, X } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import type { Classification } from "../api/types";
import { useMap } from "../map/view";
import { useNativeZoom } from "../review/showing";
import { IconButton } from "../ui/IconButton";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { endRound, newRound, stepSuggestion, useSuggestions, useTour } from "./suggestions";

export function Suggestions({ request }: { request: Classification }) {
  const map = useMap();
  const { at } = useTour();
  const { data, error, isFetching } = useSuggestions(request);
  const place = data?.places[at];
  const nativeZoom = useNativeZoom();
  const closeEnough = useEffectEvent(() => Math.max(map.getZoom(), nativeZoom + 2));

  useEffect(() => endRound, []);
  useEffect(() => {
    if (!place) return;
    const centre = L.latLng(place.latitude, place.longitude);
    const icon = L.divIcon({ className: "suggestion-ring", iconSize: [64, 64] });
    const ring = L.marker(centre, { icon, interactive: false, keyboard: false }).addTo(map);
    map.setView(centre, closeEnough(), { animate: false });
    return () => void ring.remove();
  }, [map, place]);

  if (!place)
    return (
      <>
        <Tooltip label="Suggest where to draw next · N">
          <Button
            px={8}
            size="xs"
            variant="default"
            fw={500}
            leftSection={<Crosshair size={14} />}
            loading={isFetching}
            onClick={newRound}
          >
            Where next?
          </Button>
        </Tooltip>
        {data && <Hint>{data.notes[0]}</Hint>}
        <ErrorNote error={error} />
      </>
    );
  return (
    <Group gap={0} wrap="nowrap" w="100%">
      <Text size="xs" c="dimmed" flex={1} role="status" aria-label="Suggestion">
        Place {at + 1} of {data?.places.length}:{" "}
        <Text span inherit fw={600} c="var(--mantine-color-text)">
          {place.between.join(" or ")}?
        </Text>{" "}
        Space shows the imagery.
      </Text>
      <IconButton
        icon={ChevronLeft}
        label="Previous place"
        hint="Shift N"
        disabled={!at}
        onClick={() => stepSuggestion(-1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next place"
        hint="N"
        onClick={() => stepSuggestion(1)}
      />
      <IconButton icon={X} label="Stop suggesting" onClick={endRound} />
    </Group>
  );
}
