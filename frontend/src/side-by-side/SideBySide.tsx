import "./side-by-side.css";
import { Select, Text } from "@mantine/core";
import { X } from "lucide-react";
import { useEffect } from "react";
import { setParams, useParam } from "../app/address";
import { Swipe } from "../map/Swipe";
import { useMap } from "../map/view";
import { IconButton } from "../ui/IconButton";
import { type Picture, showOnePicture, usePictures, usePictureTiles, useSides } from "./pictures";

const AS_LISTED = "The map's layers";

export function PictureLayer({ pane }: { pane: string }) {
  const { picture, against } = useSides();
  if (!picture) return null;
  return (
    <>
      <Cover pane={pane} picture={picture} />
      <Swipe pane={pane} left={picture.label} right={against?.label ?? AS_LISTED} />
    </>
  );
}

export function AgainstLayer({ pane }: { pane: string }) {
  const { against } = useSides();
  return against && <Cover pane={pane} picture={against} />;
}

function Cover({ pane, picture }: { pane: string; picture: Picture }) {
  const map = useMap();
  useEffect(() => {
    const { classList } = map.getPane(pane) as HTMLElement;
    classList.add("cover");
    return () => classList.remove("cover");
  }, [map, pane]);
  usePictureTiles(pane, picture);
  return null;
}

export function SwipeBar() {
  return useParam("beside") === "swipe" && <Choices swiping />;
}

export function Choices({ swiping }: { swiping?: boolean }) {
  const pictures = usePictures().map(({ value, label }) => ({ value, label }));
  const { picture, against } = useSides();
  const brought = { param: "picture", value: picture?.value ?? null, data: pictures };
  const main = {
    param: "against",
    value: against?.value ?? "layers",
    data: [{ value: "layers", label: AS_LISTED }, ...pictures],
  };
  const sides = swiping ? { Left: brought, Right: main } : { Left: main, Right: brought };
  return (
    <section className="floating map-message side-by-side" aria-label="Side by side">
      {Object.entries(sides).map(([side, { param, ...choice }]) => (
        <Select
          key={side}
          size="xs"
          aria-label={`${side} picture`}
          leftSection={<Text size="xs">{side}</Text>}
          leftSectionWidth={44}
          comboboxProps={{ width: 320, position: "bottom-start" }}
          onChange={(value) => setParams({ [param]: value ?? undefined })}
          {...choice}
        />
      ))}
      <IconButton icon={X} label="Back to one picture" onClick={showOnePicture} />
    </section>
  );
}
