import { Box, Code } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import { IconButton } from "./IconButton";

export function Copyable({ text, label }: { text: string; label: string }) {
  const clipboard = useClipboard();
  return (
    <Box pos="relative">
      <Code
        block
        pr={38}
        fz={11.5}
        aria-label={label}
        style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}
      >
        {text}
      </Code>
      {/* Browsers offer the clipboard only over HTTPS and on this machine. */}
      {isSecureContext && (
        <IconButton
          pos="absolute"
          top={5}
          right={5}
          icon={clipboard.copied ? Check : Copy}
          label={`Copy ${label}`}
          onClick={() => clipboard.copy(text)}
        />
      )}
    </Box>
  );
}
