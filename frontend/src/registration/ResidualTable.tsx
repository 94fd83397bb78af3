import { Anchor, Table } from "@mantine/core";
import { X } from "lucide-react";
import type { components } from "../api/schema.gen";
import { IconButton } from "../ui/IconButton";
import type { Pair } from "./points";

export type Fit = components["schemas"]["Registration"];

interface Props {
  pairs: Pair[];
  fit: Fit | undefined;
  onShow: (pair: Pair) => void;
  onRemove: (index: number) => void;
}

export function pixels(value: number | null | undefined): string {
  return value == null ? "–" : (Math.round(value * 100) / 100).toFixed(2);
}

export function ResidualTable({ pairs, fit, onShow, onRemove }: Props) {
  const worst = Math.max(0.5, ...(fit?.points.map((point) => point.residual_px) ?? []));
  const body = pairs.map((pair, index) => {
    const point = fit?.points[index];
    const number = index + 1;
    return [
      <Anchor
        key="show"
        component="button"
        size="sm"
        aria-label={`Show point ${number}`}
        onClick={() => onShow(pair)}
      >
        {number}
      </Anchor>,
      pixels(point?.dx_px),
      pixels(point?.dy_px),
      <span key="residual" className={point?.residual_px === worst ? "worst-residual" : undefined}>
        {pixels(point?.residual_px)}
      </span>,
      pixels(point?.left_out_px),
      <IconButton
        key="remove"
        icon={X}
        size="sm"
        label={`Remove point ${number}`}
        onClick={() => onRemove(index)}
      />,
    ];
  });
  const head = ["Point", "dx", "dy", "Residual", "Left out", ""];
  return <Table className="figures" aria-label="Residuals in pixels" data={{ head, body }} />;
}
