/** The address after `#` is the state of the view: a path, then parameters. */
import { create } from "zustand";

interface Address {
  path: string;
  params: Record<string, string | undefined>;
}

function readAddress(): Address {
  const url = new URL(location.hash.slice(1) || "/", "http://vereda");
  return { path: url.pathname, params: Object.fromEntries(url.searchParams) };
}

export const useAddress = create(readAddress);
addEventListener("hashchange", () => useAddress.setState(readAddress()));

export function navigate(path: string): void {
  location.hash = path;
}

export function useParam(name: string): string | undefined {
  return useAddress((address) => address.params[name]);
}

export function getParam(name: string): string | undefined {
  return useAddress.getState().params[name];
}

/** Changes the view without adding to the browser's history; `undefined` removes a parameter. */
export function setParams(changes: Record<string, string | number | undefined>): void {
  const { path, params } = readAddress();
  const query = Object.entries({ ...params, ...changes })
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
    .join("&")
    .replaceAll("%2C", ",");
  history.replaceState(null, "", `#${path}${query && `?${query}`}`);
  useAddress.setState(readAddress());
}
