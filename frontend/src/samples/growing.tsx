/** Click-to-grow: the server outlines the pixels that resemble the clicked one. */
import { Group, Slider, Text } from "@mantine/core";
import type { Geometry } from "geojson";
import type L from "leaflet";
import { api, call } from "../api/client";
import { getScene } from "../imagery/scenes";
import { plural } from "../ui/format";
import { showError, showNotice } from "../ui/notify";
import { currentProject, inProject, projectStore } from "../workspace/project";
import { addSample, changeSamples } from "./actions";
import { usePicked, useQueue } from "./store";

const useSettings = projectStore({ tolerance: 10, radius_px: 15 }, "grow");
/** The latest region, which the sliders grow again. */
const useLatest = projectStore<{ key?: string; place?: L.LatLng; pixels?: number }>({});

const SLIDERS = [
  { name: "tolerance", label: "Tolerance", max: 40, unit: "%" },
  { name: "radius_px", label: "Reach", max: 60, unit: " px" },
] as const;

async function fetchRegion({ lng, lat }: L.LatLng) {
  const { signal } = currentProject();
  const request = inProject(
    { layer: getScene()?.layer ?? "" },
    { lon: lng, lat, ...useSettings.getState() },
  );
  const route = "/api/v1/projects/{project_id}/layers/{layer}/region";
  const region = await call(api.GET(route, { ...request, signal }));
  return { geometry: region.geometry as Geometry, pixels: region.pixel_count };
}

export function growSamples(map: L.Map): () => void {
  function grow({ latlng: place, originalEvent }: L.LeafletMouseEvent) {
    if (originalEvent.detail > 1) return;
    if (!getScene()) return showNotice("Add a scene first: a region grows through its pixels.");
    // The user may pick another class before the answer comes.
    const picked = usePicked.getState();
    fetchRegion(place).then(
      ({ geometry, pixels }) =>
        useLatest.setState({ key: addSample(geometry, picked), place, pixels }),
      showError,
    );
  }
  map.on("click", grow).doubleClickZoom.disable();
  return () => {
    map.off("click", grow).doubleClickZoom.enable();
    useLatest.setState({}, true);
  };
}

function growAgain(): void {
  const { key, place } = useLatest.getState();
  const settings = useSettings.getState();
  if (!key || !place) return;
  fetchRegion(place).then(({ geometry, pixels }) => {
    if (useSettings.getState() !== settings || useLatest.getState().key !== key) return;
    changeSamples([key], { geometry });
    useLatest.setState({ pixels });
  }, showError);
}

export function GrowOptions() {
  const settings = useSettings();
  const { key = "", pixels = 0 } = useLatest();
  const present = useQueue((queue) => queue.samples.has(key));
  return (
    <Group gap="2px 10px" className="numeric">
      {SLIDERS.map(({ name, label, max, unit }) => (
        <Group key={name} gap={8} wrap="nowrap">
          <Text size="xs">{label}</Text>
          <Slider
            w={80}
            size="sm"
            min={1}
            max={max}
            label={null}
            thumbLabel={label}
            value={settings[name]}
            onChange={(value) => useSettings.setState({ [name]: value })}
            onChangeEnd={growAgain}
          />
          <Text size="xs" w={36} c="dimmed">
            {settings[name]}
            {unit}
          </Text>
        </Group>
      ))}
      {present && <Text size="xs">{plural(pixels, "pixel")}</Text>}
    </Group>
  );
}
