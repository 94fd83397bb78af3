/** The cell of the error matrix whose points are shown on the map. */
import L from "leaflet";
import { useEffect } from "react";
import { api, call } from "../api/client";
import { useAccuracy } from "../assess/accuracy";
import { useMap } from "../map/view";
import { inProject, projectStore, useProjectQuery } from "../workspace/project";

interface Cell {
  result_id: number;
  /** Class codes. */
  mapped: number;
  reference: number;
}

const useChosen = projectStore<{ cell?: Cell }>({});

export function chooseCell(cell: Cell | undefined): void {
  useChosen.setState({ cell });
}

export function useCell(): Cell | undefined {
  const [{ cell }, shown] = [useChosen(), useAccuracy()?.result.id];
  return cell?.result_id === shown ? cell : undefined;
}

export function useCellPoints() {
  const cell = useCell();
  return useProjectQuery(["matrix-cell", cell], {
    enabled: !!cell,
    staleTime: Number.POSITIVE_INFINITY,
    queryFn() {
      const { result_id, ...query } = cell as Cell;
      const route = "/api/v1/projects/{project_id}/results/{result_id}/cell";
      return call(api.GET(route, inProject({ result_id }, query)));
    },
  });
}

export function CellLayer({ pane }: { pane: string }) {
  const map = useMap();
  const points = useCellPoints().data?.points;
  useEffect(() => {
    if (!points?.length) return;
    const renderer = L.svg({ pane });
    const style = { renderer, radius: 6, weight: 2, color: "#000", fillColor: "#fff" };
    const dots = points.map(({ lat, lon }) =>
      L.circleMarker([lat, lon], { ...style, fillOpacity: 0.7, className: "cell-point" }),
    );
    const group = L.featureGroup(dots).addTo(map);
    if (!map.getBounds().contains(group.getBounds()))
      map.fitBounds(group.getBounds(), { maxZoom: map.getZoom(), padding: [30, 30] });
    return () => {
      group.remove();
      renderer.remove();
    };
  }, [map, pane, points]);
  return null;
}
