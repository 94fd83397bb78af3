/** The live preview: its switches, its map, and the check of the samples that goes with it. */
import type { Classification } from "../api/types";
import { useClassification } from "../classify/run";
import { setLook } from "../map/Layers";
import { useFrame } from "../workspace/frame";
import { usePreviewOf, useReviewTable } from "./following";
import { useLive } from "./switches";

export function showPreview(on: boolean): void {
  useLive.setState({ on });
  setLook("preview", { visible: true });
  useFrame.setState({ flicked: false });
}

export function showUncertainty(uncertainty: boolean): void {
  useLive.setState({ uncertainty });
  setLook("uncertainty", { visible: true });
  if (uncertainty) showPreview(true);
}

/** What is previewed, while the preview is on and can be made. */
export function useLiveRequest(): Classification | undefined {
  const { request } = useClassification();
  return useLive((live) => live.on) ? request : undefined;
}

export function useIsLive(): boolean {
  return !!useLiveRequest();
}

export function useLiveMap() {
  return usePreviewOf(useLiveRequest());
}

export function useSampleCheck(request: Classification | undefined) {
  const check = request && { ...request, op: "check_samples", background: true };
  return useReviewTable("sample_check", check);
}
