import { Loader, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { sampleQueue } from "../samples/store";
import { Dialog } from "../ui/Dialog";
import { Empty } from "../ui/Empty";
import { moment, sentence } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { inProject, refresh, useProjectQuery } from "../workspace/project";
import { BinRow } from "./BinRow";
import { canEdit } from "./rights";

const ROUTE = "/api/v1/projects/{project_id}/bin";
const SHOWN = 300;

export function BinDialog({ onClose }: { onClose: () => void }) {
  const bin = useProjectQuery(["bin"], {
    async queryFn() {
      await sampleQueue().flush();
      return (await call(api.GET(ROUTE, inProject()))).items;
    },
    gcTime: 0,
  });
  const restore = useMutation({
    mutationFn: ({ kind, id }: Schemas["BinItem"]) =>
      call(api.POST(`${ROUTE}/{kind}/{item_id}/restore`, inProject({ kind, item_id: id }))),
    onSettled: () => refresh("bin", "scenes", "results", "reference-samples"),
  });
  return (
    <Dialog onClose={onClose} title="Bin" size="lg">
      <Stack gap="sm">
        <Hint>
          Deleted samples, scenes and results wait here until an administrator empties it.
        </Hint>
        <ErrorNote error={bin.error} />
        {bin.isPending && <Loader size="sm" mx="auto" />}
        {bin.data?.length === 0 && <Empty icon={Trash2}>The bin is empty.</Empty>}
        {bin.data?.slice(0, SHOWN).map((item) => (
          <BinRow
            key={`${item.kind}/${item.id}`}
            name={item.name}
            details={`${sentence(item.kind.replace("-", " "))} · deleted ${moment(item.deleted_at)}${item.deleted_by ? ` by ${item.deleted_by}` : ""}`}
            busy={restore.isPending && restore.variables === item}
            onRestore={canEdit() ? () => restore.mutate(item) : undefined}
          />
        ))}
        {Number(bin.data?.length) > SHOWN && (
          <Hint>These are the newest {SHOWN}. The Python client lists them all.</Hint>
        )}
      </Stack>
    </Dialog>
  );
}
