import {
  Anchor,
  Button,
  Group,
  Menu,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { ChevronDown, KeyRound, LockKeyhole, LogOut, Moon, Settings, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { PasswordDialog } from "../account/PasswordDialog";
import { signOut, useSession } from "../account/session";
import { IconButton } from "../ui/IconButton";
import logo from "../ui/logo.svg";
import { showError } from "../ui/notify";

export function TopBar({ title, children }: { title?: string; children?: ReactNode }) {
  const user = useSession().data;
  const { setColorScheme } = useMantineColorScheme();
  const [changingPassword, setChangingPassword] = useState(false);
  const dark = useComputedColorScheme() === "dark";
  return (
    <header className="top-bar">
      <title>{title ? `${title} · Vereda` : "Vereda"}</title>
      <Anchor href="#/" c="inherit" underline="never" aria-label="Vereda: all projects">
        <Group gap={10} wrap="nowrap">
          <img src={logo} alt="" width={26} height={26} />
          <Text fw={650} size="lg">
            Vereda
          </Text>
        </Group>
      </Anchor>
      {title && (
        <>
          <Text c="dimmed" aria-hidden>
            /
          </Text>
          <Text component="h1" fw={500} truncate>
            {title}
          </Text>
        </>
      )}
      <Group gap={6} ml="auto" wrap="nowrap" flex="none">
        {children}
        <IconButton
          icon={dark ? Sun : Moon}
          label={dark ? "Light theme" : "Dark theme"}
          onClick={() => setColorScheme(dark ? "light" : "dark")}
        />
        <Menu>
          <Menu.Target>
            <Button
              variant="subtle"
              color="gray"
              size="compact-sm"
              fw={500}
              rightSection={<ChevronDown size={14} />}
            >
              {user?.name}
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item component="a" href="#/tokens" leftSection={<KeyRound size={15} />}>
              API tokens
            </Menu.Item>
            <Menu.Item
              onClick={() => setChangingPassword(true)}
              leftSection={<LockKeyhole size={15} />}
            >
              Change password
            </Menu.Item>
            {user?.is_admin && (
              <Menu.Item component="a" href="#/administration" leftSection={<Settings size={15} />}>
                Administration
              </Menu.Item>
            )}
            <Menu.Item
              onClick={() => signOut().catch(showError)}
              leftSection={<LogOut size={15} />}
            >
              Sign out
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </Group>
      {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
    </header>
  );
}
