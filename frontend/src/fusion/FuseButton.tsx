import { Button } from "@mantine/core";
import { Focus } from "lucide-react";
import { useDraft } from "../derived/draft";
import type { Source } from "../derived/recipe";
import { useSources } from "../derived/sources";

const SHARP_ROLES = ["pan", "hh", "hv", "vv", "vh"];

function looksSharp({ bands }: Source): boolean {
  return bands.length === 1 || bands.every(({ role }) => SHARP_ROLES.includes(role ?? ""));
}

/** Starts a fusion on the likeliest pair of scenes. */
export function FuseButton() {
  const scenes = useSources().filter(({ binding }) => binding.scene_id);
  function begin() {
    const first = (found: Source[]) => found.slice(0, 1).map(({ id }) => id);
    const image = first(scenes.filter((scene) => !looksSharp(scene)));
    const inputs = { image, sharp: first(scenes.filter(looksSharp)) };
    useDraft.setState({ op: "fuse", inputs, params: {} }, true);
  }
  return (
    <Button size="xs" variant="default" fw={500} leftSection={<Focus size={14} />} onClick={begin}>
      Fuse with pan or radar
    </Button>
  );
}
