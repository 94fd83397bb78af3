import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import L from "leaflet";
import { api, call } from "../api/client";
import { useScene } from "../imagery/scenes";
import { FormDialog } from "../ui/FormDialog";
import { showPanel, useFrame } from "../workspace/frame";
import { inProject } from "../workspace/project";
import { parsePlace } from "./coordinates";
import { currentMap, useMapState } from "./view";

const NEAR_ZOOM = 13;

export function GoTo() {
  const scene = useScene();
  const [text, setText] = useInputState("");

  async function locate() {
    const typed = parsePlace(text);
    if (typed && "lat" in typed) return typed;
    if (!typed || !scene)
      throw new Error("Give a latitude and then a longitude, such as -3.75, -49.9.");
    const route = "/api/v1/projects/{project_id}/layers/{layer}/place";
    return call(api.GET(route, inProject({ layer: scene.layer }, typed)));
  }

  async function go() {
    const { lat, lon } = await locate();
    const [map, clicked] = [currentMap(), L.latLng(lat, lon)];
    map.setView(clicked, Math.max(map.getZoom(), NEAR_ZOOM), { animate: false });
    useMapState.setState({ clicked });
    showPanel("pixel");
  }

  const projected = scene ? `, or easting and northing in ${scene.crs}` : "";
  return (
    <FormDialog
      title="Go to coordinates"
      verb="Go"
      onSubmit={go}
      onClose={() => useFrame.setState({ goingTo: false })}
    >
      <TextInput
        label="Coordinates"
        description={`Latitude and longitude${projected}.`}
        placeholder="-3.75, -49.9  or  3°45′S 49°54′W"
        data-autofocus
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}
