import { Anchor, Breadcrumbs, Checkbox, ScrollArea, Text } from "@mantine/core";
import { useState } from "react";
import { api, call } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { quantity } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import { inProject, useProjectQuery } from "../workspace/project";
import { importScenes } from "./importing";

const ROUTE = "/api/v1/projects/{project_id}/scene-sources/folder";

export function ServerFolderDialog({ onClose }: { onClose: () => void }) {
  const [folders, setFolders] = useState<string[]>([]);
  const [chosen, setChosen] = useState<string[]>([]);
  const path = folders.join("/");
  const listing = useProjectQuery(["server-folder", path], {
    queryFn: () => call(api.GET(ROUTE, inProject({}, { path }))),
    staleTime: 0,
  });

  function open(inner: string[]) {
    setFolders(inner);
    setChosen([]);
  }
  async function add() {
    if (!chosen.length) throw new Error("Tick the files or folders to add.");
    const paths = chosen.map((name) => [...folders, name].join("/"));
    importScenes((crs) =>
      call(api.POST(`${ROUTE}/import`, { ...inProject(), body: { paths, crs } })),
    ).catch(showError);
  }

  return (
    <FormDialog title="Add from the server" verb="Add" size="lg" onSubmit={add} onClose={onClose}>
      <Breadcrumbs fz="sm">
        {["Import folder", ...folders].map((name, depth) => (
          <Anchor
            key={folders.slice(0, depth).join("/")}
            component="button"
            type="button"
            inherit
            onClick={() => open(folders.slice(0, depth))}
          >
            {name}
          </Anchor>
        ))}
      </Breadcrumbs>
      <ErrorNote error={listing.error} />
      <Checkbox.Group value={chosen} onChange={setChosen}>
        <ScrollArea h={300} type="auto" offsetScrollbars>
          {listing.data?.items.length === 0 && <Hint>This folder is empty.</Hint>}
          {listing.data?.items.map(({ name, size }) => (
            <div key={name} className="row">
              <Checkbox size="xs" value={name} aria-label={name} />
              {size === null ? (
                <Anchor
                  component="button"
                  type="button"
                  size="sm"
                  ta="left"
                  onClick={() => open([...folders, name])}
                >
                  {name}/
                </Anchor>
              ) : (
                <>
                  <Text size="sm" flex={1} truncate>
                    {name}
                  </Text>
                  <Hint>{quantity(Math.ceil(size / 1e5) / 10)} MB</Hint>
                </>
              )}
            </div>
          ))}
        </ScrollArea>
      </Checkbox.Group>
      <Hint>A folder or an MTL file brings its whole product. The originals stay as they are.</Hint>
    </FormDialog>
  );
}
