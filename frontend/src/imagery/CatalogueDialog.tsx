import { Button, Group, NumberInput, Select, Stack, Table, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { inlineError } from "../api/cache";
import { api, call } from "../api/client";
import type { components } from "../api/schema.gen";
import { currentMap } from "../map/view";
import { Dialog } from "../ui/Dialog";
import { ErrorNote } from "../ui/Notes";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import { inProject, useProjectQuery } from "../workspace/project";
import { showImported } from "./importing";

type Search = components["schemas"]["StacSearch"];
const ROUTE = "/api/v1/projects/{project_id}/scene-sources/stac";
const SIDES = ["West", "South", "East", "North"];
const MOST_ITEMS = 100;

function viewBounds(): (number | string)[] {
  const sides = currentMap().getBounds().toBBoxString().split(",").map(Number);
  return sides.map((degrees, side) => {
    const limit = side % 2 ? 90 : 180;
    return Number(Math.min(limit, Math.max(-limit, degrees)).toFixed(4));
  });
}

export function CatalogueDialog({
  catalogues,
  onClose,
}: {
  catalogues: string[];
  onClose: () => void;
}) {
  const [catalogue, setCatalogue] = useState(catalogues[0] as string);
  const [picked, setPicked] = useState<string | null>(null);
  const [bounds, setBounds] = useState(viewBounds);
  const [start, setStart] = useInputState("");
  const [end, setEnd] = useInputState("");
  const [cloud, setCloud] = useState<number | string>(20);
  const collections = useProjectQuery(["stac-collections", catalogue], {
    queryFn: () => call(api.GET(`${ROUTE}/collections`, inProject({}, { catalogue }))),
  });
  const titles = Object.entries(collections.data ?? {});
  const collection = (titles.find(([id]) => id === picked) ?? titles[0])?.[0];
  const search = useMutation({
    mutationFn: (body: Search) => call(api.POST(`${ROUTE}/search`, { ...inProject(), body })),
    meta: inlineError,
  });

  function find() {
    search.mutate({
      catalogue,
      collection: collection as string,
      bounds: bounds.map(Number),
      start: start || null,
      end: end || null,
      max_cloud_percent: cloud === "" ? 100 : Number(cloud),
    });
  }
  function add(item: string) {
    const { catalogue, collection, bounds } = search.variables as Search;
    const body = { catalogue, collection, bounds, item };
    call(api.POST(`${ROUTE}/import`, { ...inProject(), body }))
      .then(showImported)
      .catch(showError);
    onClose();
  }

  const items = search.data?.items;
  return (
    <Dialog title="Search a catalogue" size="lg" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          find();
        }}
      >
        <Stack gap="sm">
          <Group grow gap="xs">
            <Select
              size="xs"
              label="Catalogue"
              data={catalogues}
              value={catalogue}
              onChange={(address) => address && setCatalogue(address)}
            />
            <Select
              size="xs"
              label="Collection"
              searchable
              data={titles.map(([value, label]) => ({ value, label }))}
              value={collection ?? null}
              onChange={setPicked}
            />
          </Group>
          <Group grow gap="xs">
            {SIDES.map((side, index) => (
              <NumberInput
                key={side}
                size="xs"
                label={`${side} (°)`}
                required
                withAsterisk={false}
                hideControls
                value={bounds[index]}
                onChange={(value) => setBounds(bounds.with(index, value))}
              />
            ))}
          </Group>
          <Hint>The area starts as the map's view. Only this area of an image is fetched.</Hint>
          <Group grow gap="xs" align="end">
            <TextInput size="xs" label="From" type="date" value={start} onChange={setStart} />
            <TextInput size="xs" label="To" type="date" value={end} onChange={setEnd} />
            <NumberInput
              size="xs"
              label="Most cloud (%)"
              min={0}
              max={100}
              value={cloud}
              onChange={setCloud}
            />
            <Button
              size="xs"
              type="submit"
              disabled={!collection}
              loading={search.isPending || collections.isPending}
            >
              Search
            </Button>
          </Group>
          <ErrorNote error={collections.error ?? search.error} />
          {items?.length === 0 && <Hint>Nothing was found. Allow more dates or more cloud.</Hint>}
          {items?.length === MOST_ITEMS && (
            <Hint>There may be more. Narrow the area or the dates.</Hint>
          )}
          {!!items?.length && (
            <Table.ScrollContainer minWidth={400} maxHeight={300} type="native">
              <Table stickyHeader fz="xs" verticalSpacing={4}>
                <Table.Thead>
                  <Table.Tr>
                    <Table.Th>Date</Table.Th>
                    <Table.Th ta="right">Cloud</Table.Th>
                    <Table.Th colSpan={2}>Image</Table.Th>
                  </Table.Tr>
                </Table.Thead>
                <Table.Tbody>
                  {items.map(({ id, date, cloud_percent }) => (
                    <Table.Tr key={id}>
                      <Table.Td className="numeric" w={110}>
                        {date}
                      </Table.Td>
                      <Table.Td className="numeric" w={56} ta="right">
                        {cloud_percent !== null && `${Math.round(cloud_percent)}%`}
                      </Table.Td>
                      <Table.Td style={{ overflowWrap: "anywhere" }}>{id}</Table.Td>
                      <Table.Td ta="right">
                        <Button
                          size="compact-xs"
                          variant="light"
                          aria-label={`Add ${id}`}
                          onClick={() => add(id)}
                        >
                          Add
                        </Button>
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </Table>
            </Table.ScrollContainer>
          )}
        </Stack>
      </form>
    </Dialog>
  );
}
