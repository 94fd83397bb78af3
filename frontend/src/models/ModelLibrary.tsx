import { Button, FileButton, Group, Menu, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ChevronDown, Download, Sparkles } from "lucide-react";
import { Fragment, useRef, useState } from "react";
import { inlineError } from "../api/cache";
import type { Classification, Result } from "../api/types";
import { setParams } from "../app/address";
import { downloadAddress, useClassMap } from "../classify/results";
import { useClassifySettings } from "../classify/settings";
import { ResultRow } from "../derived/ResultRow";
import { useClassifiedImage } from "../derived/sources";
import { useFeatureChoice } from "../features/chosen";
import { canEdit } from "../team/rights";
import { FoldedSection } from "../ui/FoldedSection";
import { plural } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import {
  applyModel,
  hasModel,
  importModel,
  inspectModel,
  useModels,
  usePickedModel,
} from "./library";
import { SaveDialog, TrainDialog } from "./ModelDialogs";

const LOOK = { size: "xs", variant: "default", fw: 500, px: 8 };

export function ModelLibrary() {
  const models = useModels();
  const picked = usePickedModel();
  return (
    <FoldedSection title="Models" inUse={models.length > 0} action={canEdit() && <AddModel />}>
      {models.length === 0 && (
        <Hint>Keep a model to map other scenes with it, or to share it.</Hint>
      )}
      <Stack gap={1} mx={-6}>
        {models.map((model) => (
          <Fragment key={model.id}>
            <ResultRow
              result={model}
              contents={plural(model.bands?.length ?? 0, "band")}
              active={model === picked}
              onPick={() =>
                model === picked ? setParams({ model: undefined }) : inspectModel(model)
              }
            />
            {model === picked && <Actions model={model} />}
          </Fragment>
        ))}
      </Stack>
    </FoldedSection>
  );
}

function AddModel() {
  const map = useClassMap();
  const [dialog, setDialog] = useState<"save" | "train">();
  const reset = useRef<() => void>(null);
  const close = () => setDialog(undefined);
  function take(file: File | null) {
    if (file) importModel(file).catch(showError);
    reset.current?.();
  }
  return (
    <>
      <FileButton
        accept=".npz"
        onChange={take}
        resetRef={reset}
        inputProps={{ "aria-label": "Model file" }}
      >
        {(browse) => (
          <Menu position="top-end">
            <Menu.Target>
              <Button size="compact-xs" variant="subtle" rightSection={<ChevronDown size={13} />}>
                Add a model
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item disabled={!map || !hasModel(map)} onClick={() => setDialog("save")}>
                Save the shown map's model
              </Menu.Item>
              <Menu.Item onClick={() => setDialog("train")}>Train on several scenes</Menu.Item>
              <Menu.Item {...browse}>Import a file</Menu.Item>
            </Menu.Dropdown>
          </Menu>
        )}
      </FileButton>
      {dialog === "save" && map && <SaveDialog map={map} onClose={close} />}
      {dialog === "train" && <TrainDialog onClose={close} />}
    </>
  );
}

function Actions({ model }: { model: Result }) {
  const image = useClassifiedImage();
  const { choice, obstacle } = useFeatureChoice();
  const area = useClassifySettings().area as Classification["area"];
  const name = `${model.name} · ${image?.name}`.slice(0, 200);
  const apply = useMutation({
    mutationFn: async () => choice && applyModel(model, { ...choice, area, name }),
    meta: inlineError,
  });
  return (
    <Stack gap={8} p={8}>
      <Group gap={6} grow>
        {canEdit() && (
          <Button
            {...LOOK}
            leftSection={<Sparkles size={14} />}
            disabled={!choice}
            loading={apply.isPending}
            onClick={() => apply.mutate()}
          >
            Apply
          </Button>
        )}
        <Button
          {...LOOK}
          component="a"
          href={downloadAddress(model, "npz")}
          download
          leftSection={<Download size={14} />}
        >
          Export
        </Button>
      </Group>
      {canEdit() && (
        <Hint>{obstacle ?? `Apply maps ${image?.name}, with the features chosen for it.`}</Hint>
      )}
      <ErrorNote error={apply.error} />
    </Stack>
  );
}
