import { Button, Group, NumberInput, type NumberInputProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import type { Schemas } from "../api/types";
import { ErrorNote } from "../ui/Notes";
import { Card, useAction } from "./parts";

type Typed = string | number;
const ROUTE = "/api/v1/admin/quotas";
const FIELDS: [keyof Schemas["ServerQuotas"], NumberInputProps][] = [
  ["project_gb", { label: "Storage for each project, in GB" }],
  ["projects_per_user", { label: "Projects that a user may own", allowDecimal: false }],
  ["jobs_per_user", { label: "Unfinished jobs for each user", allowDecimal: false }],
];

export const limitOf = (typed: Typed) => (typed === "" ? null : Number(typed));

export function useQuotas() {
  return useQuery({ queryKey: ["admin", "quotas"], queryFn: () => call(api.GET(ROUTE)) });
}

export function Quotas() {
  const { data, error } = useQuotas();
  const [typed, setTyped] = useState<Record<string, Typed>>({});
  const act = useAction();
  const changed = FIELDS.flatMap(([name]) => {
    const text = typed[name];
    return text === undefined || limitOf(text) === data?.[name] ? [] : [[name, limitOf(text)]];
  });
  return (
    <Card title="Quotas">
      <ErrorNote error={error} />
      <Group align="flex-end">
        {FIELDS.map(([name, look]) => (
          <NumberInput
            key={name}
            {...look}
            flex={1}
            placeholder="No limit"
            allowNegative={false}
            hideControls
            value={typed[name] ?? data?.[name] ?? ""}
            onChange={(value) => setTyped({ ...typed, [name]: value })}
          />
        ))}
        <Button
          disabled={!changed.length}
          onClick={() => act(() => call(api.PATCH(ROUTE, { body: Object.fromEntries(changed) })))}
        >
          Save
        </Button>
      </Group>
    </Card>
  );
}
