import { Checkbox, Group, Slider, Stack, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronUp, Layers as LayersIcon } from "lucide-react";
import { useLayoutEffect } from "react";
import { type MapLayer, useFrame } from "../workspace/frame";
import { projectStore } from "../workspace/project";
import { useMap } from "./view";

interface Look {
  visible: boolean;
  opacity: number;
}

const useLooks = projectStore<{ listOpen: boolean; looks: Record<string, Partial<Look>> }>(
  { listOpen: false, looks: {} },
  "layers",
);

export function setLook(id: string, change: Partial<Look>): void {
  useLooks.setState(({ looks }) => ({ looks: { ...looks, [id]: { ...looks[id], ...change } } }));
}

/** Hides the class map and its preview until the returned function is called. */
export function hideClassMaps(): () => void {
  const show = (visible: boolean) => {
    for (const id of ["map", "preview"]) setLook(id, { visible });
  };
  show(false);
  return () => show(true);
}

const useAlwaysPresent = () => true;

function useLook(layer: MapLayer) {
  const { id, startsHidden, opacity = 1, overlay, usePresent = useAlwaysPresent } = layer;
  const look = useLooks((state) => state.looks[id]);
  const flicked = useFrame((frame) => frame.flicked && !!overlay);
  return { present: usePresent(), flicked, visible: !startsHidden, opacity, ...look };
}

export function Layers({ layers }: { layers: MapLayer[] }) {
  // Leaflet keeps shapes that are being drawn or edited at 400 and above.
  return layers.map((layer, index) => <Pane key={layer.id} layer={layer} zIndex={390 - index} />);
}

function Pane({ layer, zIndex }: { layer: MapLayer; zIndex: number }) {
  const map = useMap();
  const { present, visible, flicked, opacity } = useLook(layer);
  useLayoutEffect(() => {
    const pane = map.getPane(layer.id) ?? map.createPane(layer.id);
    Object.assign(pane.style, { zIndex, opacity: flicked ? 0 : opacity });
  }, [map, layer, zIndex, flicked, opacity]);
  return present && visible && <layer.Layer pane={layer.id} />;
}

export function LayerList({ layers }: { layers: MapLayer[] }) {
  const open = useLooks((state) => state.listOpen);
  const Chevron = open ? ChevronUp : ChevronDown;
  return (
    <section className="floating layer-list" aria-label="Layers">
      <UnstyledButton
        w="100%"
        px={10}
        py={8}
        aria-expanded={open}
        onClick={() => useLooks.setState({ listOpen: !open })}
      >
        <Group gap={8} wrap="nowrap">
          <LayersIcon size={16} />
          <Text span size="sm" fw={500} flex={1}>
            Layers
          </Text>
          <Chevron size={14} />
        </Group>
      </UnstyledButton>
      {open && (
        <Stack gap={10} px={10} pt={2} pb={12} w={230}>
          {layers.map((layer) => (
            <LayerLine key={layer.id} layer={layer} />
          ))}
        </Stack>
      )}
    </section>
  );
}

function LayerLine({ layer }: { layer: MapLayer }) {
  const { present, visible, flicked, opacity } = useLook(layer);
  if (!present) return null;
  const shown = visible && !flicked;
  function toggle() {
    setLook(layer.id, { visible: !shown });
    if (flicked) useFrame.setState({ flicked: false });
  }
  return (
    <>
      <Group justify="space-between" wrap="nowrap" gap={6}>
        <Checkbox size="xs" label={layer.title} checked={shown} onChange={toggle} />
        {shown && (
          <Slider
            w={76}
            size="xs"
            thumbSize={12}
            thumbLabel={`${layer.title} opacity`}
            label={null}
            value={opacity * 100}
            onChange={(value) => setLook(layer.id, { opacity: value / 100 })}
          />
        )}
      </Group>
      {shown && layer.Controls && <layer.Controls />}
    </>
  );
}
