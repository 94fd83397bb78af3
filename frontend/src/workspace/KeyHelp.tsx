import { Group, Kbd, Modal, Stack, Text } from "@mantine/core";
import { Section } from "../ui/Section";
import { commands } from "./commands";
import { useFrame } from "./frame";
import { keyLabel } from "./keyboard";

export function KeyHelp() {
  const opened = useFrame((frame) => frame.helpOpen);
  const groups = [...new Set(commands.map((command) => command.group))];
  return (
    <Modal
      opened={opened}
      onClose={() => useFrame.setState({ helpOpen: false })}
      title="Keys"
      size={820}
    >
      <div style={{ columns: 2, columnGap: 40 }}>
        {groups.map((group) => (
          <Stack key={group} pb="lg" style={{ breakInside: "avoid" }}>
            <Section title={group}>
              {commands
                .filter((command) => command.group === group)
                .map(({ keys, keysLabel, help }) => (
                  <Group key={help} gap={4} wrap="nowrap">
                    <Text size="sm" flex={1}>
                      {help}
                    </Text>
                    {(keysLabel ? [keysLabel] : keys.map(keyLabel)).map((label) => (
                      <Kbd key={label} size="sm">
                        {label}
                      </Kbd>
                    ))}
                  </Group>
                ))}
            </Section>
          </Stack>
        ))}
      </div>
    </Modal>
  );
}
