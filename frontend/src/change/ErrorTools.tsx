import { Button, NumberInput, Select } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { useMapTable, useResults } from "../classify/results";
import { lastStep } from "../derived/lineage";
import { followJob } from "../jobs/jobs";
import { setLook } from "../map/Layers";
import { Disclosure } from "../ui/Disclosure";
import { FoldedSection } from "../ui/FoldedSection";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { showPanel } from "../workspace/frame";
import { inProject } from "../workspace/project";
import { useZoneOptions } from "./zones";

type Options = { zones_id?: number | null; bandwidth_m?: number | null };

function useAssessed({ id }: Result): boolean {
  return useResults({ kind: "table", parent_id: id }).some((table) =>
    ["assess", "estimate"].includes(lastStep(table)?.op ?? ""),
  );
}

export function FindErrorsButton({
  classMap,
  options = {},
}: {
  classMap: Result;
  options?: Options;
}) {
  const assessed = useAssessed(classMap);
  const found = useMapTable("error_patterns");
  const search = useMutation({
    mutationFn: () =>
      call(
        api.POST("/api/v1/projects/{project_id}/results/{result_id}/errors", {
          ...inProject({ result_id: classMap.id }),
          body: options,
        }),
      ).then(followJob),
    onSuccess: () => {
      showPanel("errors");
      setLook("local-accuracy", { visible: true });
    },
    meta: inlineError,
  });
  return (
    <>
      <Button
        variant="default"
        disabled={!assessed}
        loading={search.isPending}
        onClick={() => search.mutate()}
      >
        {found ? "Find the errors again" : "Find the errors"}
      </Button>
      <ErrorNote error={search.error} />
      {!assessed && <Hint>Assess the map on test samples or a reference sample first.</Hint>}
    </>
  );
}

export function ErrorTools({ classMap }: { classMap: Result }) {
  const assessed = useAssessed(classMap);
  const found = useMapTable("error_patterns");
  const zones = useZoneOptions();
  const [zonesId, setZonesId] = useState<number | null>(null);
  const [bandwidth, setBandwidth] = useState<number | string>("");
  const options = { zones_id: zonesId, bandwidth_m: Number(bandwidth) || null };
  return (
    <FoldedSection title="Errors" inUse={!!found}>
      <FindErrorsButton classMap={classMap} options={options} />
      {assessed && (
        <Disclosure title="Zones and smoothing">
          <Select
            label="Accuracy by zone"
            placeholder={zones.length ? "None" : "Import zones below"}
            allowDeselect
            data={zones}
            value={zonesId}
            onChange={setZonesId}
          />
          <NumberInput
            label="Bandwidth of local accuracy (m)"
            placeholder="From the samples' spacing"
            min={1}
            value={bandwidth}
            onChange={setBandwidth}
          />
        </Disclosure>
      )}
    </FoldedSection>
  );
}
