import "./swipe.css";
import { useMove } from "@mantine/hooks";
import { ChevronsLeftRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import { useMap } from "./view";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.05, ArrowRight: 0.05 };
const FAR_PX = 1e6;

interface Props {
  /** The Leaflet pane that shows only left of the divider. What lies under it shows on the right. */
  pane: string;
  left: string;
  right: string;
}

/** A divider to drag across the map. Render it from a map layer. */
export function Swipe({ pane, left, right }: Props) {
  const map = useMap();
  const [share, setShare] = useState(0.5);
  // The frame itself ignores the pointer, so only a drag that starts on the divider arrives.
  const { ref } = useMove(({ x }) => setShare(x));

  useEffect(() => {
    const { style } = map.getPane(pane) as HTMLElement;
    function clip() {
      const { x } = map.containerPointToLayerPoint([share * map.getSize().x, 0]);
      const [near, far] = [`${-FAR_PX}px`, `${FAR_PX}px`];
      style.clipPath = `polygon(${near} ${near}, ${x}px ${near}, ${x}px ${far}, ${near} ${far})`;
    }
    clip();
    map.on("move resize viewreset", clip);
    return () => {
      map.off("move resize viewreset", clip);
      style.clipPath = "";
    };
  }, [map, pane, share]);

  function nudge(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.stopPropagation();
    setShare(Math.min(1, Math.max(0, share + step)));
  }

  return (
    <div ref={ref} className="swipe">
      <div className="swipe-divider" style={{ left: `${share * 100}%` }}>
        <span className="floating swipe-label">{left}</span>
        <span className="floating swipe-label">{right}</span>
        <div
          className="floating swipe-handle"
          role="slider"
          tabIndex={0}
          aria-label={`Swipe between ${left} and ${right}`}
          aria-valuenow={Math.round(share * 100)}
          onKeyDown={nudge}
        >
          <ChevronsLeftRight size={18} />
        </div>
      </div>
    </div>
  );
}
