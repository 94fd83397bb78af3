/** Click a segment, and it becomes a sample of the active class. */
import type { Geometry } from "geojson";
import type L from "leaflet";
import { api, call } from "../api/client";
import { pickedOf } from "../api/pick";
import { addSample, changeSamples } from "../samples/actions";
import { getClasses } from "../samples/classes";
import { sampleQueue, usePicked } from "../samples/store";
import { showError, showNotice } from "../ui/notify";
import { currentProject, inProject } from "../workspace/project";
import { useOnMap } from "./OutlineLayer";
import { showOutlines } from "./segments";

const SAME_DEGREES = 1e-8;

export function pickSegments(map: L.Map): () => void {
  function pick({ latlng, originalEvent }: L.LeafletMouseEvent) {
    if (originalEvent.detail > 1) return;
    const { layer } = useOnMap.getState();
    if (!layer) return showNotice("Show segments first, under Objects in the Classify step.");
    // The user may pick another class before the answer comes.
    const picked = usePicked.getState();
    const request = inProject({ layer }, { lon: latlng.lng, lat: latlng.lat });
    const route = "/api/v1/projects/{project_id}/layers/{layer}/segment";
    call(api.GET(route, { ...request, signal: currentProject().signal })).then((found) => {
      const geometry = found.geometry as Geometry;
      // A second sample of the same segment would only dispute its pixels with the first.
      const earlier = [...sampleQueue().samples].find(([, each]) => alike(each.geometry, geometry));
      const class_id = pickedOf(getClasses(), picked.classId)?.id;
      if (earlier && class_id) changeSamples([earlier[0]], { class_id });
      else addSample(geometry, picked);
    }, showError);
  }
  showOutlines(true);
  map.on("click", pick).doubleClickZoom.disable();
  return () => void map.off("click", pick).doubleClickZoom.enable();
}

function alike(one: Geometry, other: Geometry): boolean {
  if (one.type !== "Polygon" || other.type !== "Polygon") return false;
  if (one.coordinates[0]?.length !== other.coordinates[0]?.length) return false;
  const [ours = [], theirs = []] = [one, other].map(({ coordinates }) => coordinates[0]?.flat());
  return ours.every((value, at) => Math.abs(value - (theirs[at] ?? NaN)) < SAME_DEGREES);
}
