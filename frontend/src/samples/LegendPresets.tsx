import { Button, Menu, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { api, call } from "../api/client";
import { Hint } from "../ui/Section";
import { inProject, refresh, useProjectQuery } from "../workspace/project";

const ROUTE = "/api/v1/projects/{project_id}/legend/presets";

export function LegendPresets() {
  const { data: presets } = useProjectQuery(["legend-presets"], {
    queryFn: () => call(api.GET(ROUTE, inProject())),
    staleTime: Infinity,
  });
  const add = useMutation({
    mutationFn: (name: string) => call(api.POST(`${ROUTE}/{name}`, inProject({ name }))),
    onSuccess: () => refresh("classes"),
  });
  return (
    <Menu width={300} position="bottom-end">
      <Menu.Target>
        <Button variant="default" fw={500} px={10} rightSection={<ChevronDown size={14} />}>
          Presets
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Add the classes of a published legend</Menu.Label>
        {presets?.map(({ name, title, source, classes }) => (
          <Menu.Item key={name} onClick={() => add.mutate(name)}>
            <Text size="sm" fw={500}>
              {title}
            </Text>
            <Hint>
              {classes.map((each) => each.name).join(", ")} ({source})
            </Hint>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
