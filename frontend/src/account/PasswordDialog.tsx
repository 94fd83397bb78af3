import { PasswordInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api, call } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { showNotice } from "../ui/notify";
import { Hint } from "../ui/Section";

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useInputState("");
  const [password, setPassword] = useInputState("");
  async function save() {
    await call(api.POST("/api/v1/password", { body: { current, password } }));
    showNotice("Your password is changed.");
  }
  return (
    <FormDialog title="Change password" onSubmit={save} onClose={onClose}>
      <PasswordInput
        label="Current password"
        autoComplete="current-password"
        required
        withAsterisk={false}
        data-autofocus
        value={current}
        onChange={setCurrent}
      />
      <PasswordInput
        label="New password"
        description="At least 8 characters."
        autoComplete="new-password"
        minLength={8}
        required
        withAsterisk={false}
        value={password}
        onChange={setPassword}
      />
      <Hint>You will be signed out everywhere else. Your API tokens keep working.</Hint>
    </FormDialog>
  );
}
