import { expect, test } from "vitest";
import { parsePlace } from "./coordinates";

test.each([
  "-3.5, -52.25",
  " −3.5 −52.25 ",
  "(-3.5,-52.25)",
  "-3,5; -52,25",
  "3.50000° S, 52.25000° W",
  "52.25w 3.5s",
  "S 3.5 W 52.25",
  `3°30'00"S 52°15'00"W`,
  "3º30′S, 52º15′W",
  "-3 30 0, -52 15 0",
])("%s is one place", (text) => {
  expect(parsePlace(text)).toEqual({ lat: -3.5, lon: -52.25 });
});

test.each(["620000, 9590000", "620000 E 9590000 N", "N 9590000 E 620000"])(
  "%s is an easting and a northing",
  (text) => expect(parsePlace(text)).toEqual({ x: 620000, y: 9590000 }),
);

test.each(["", "Altamira", "12", "120, 30", "1 2 3", "3 N 4 S", "3 E 4 W", "3°75'S 52°W"])(
  "%s is no place",
  (text) => expect(parsePlace(text)).toBeUndefined(),
);
