import { type CSSVariablesResolver, createTheme } from "@mantine/core";

// biome-ignore format: a ramp reads best on one line
const colors = {
  forest: ["#edf7f2", "#daede3", "#b3dbc7", "#88c8a9", "#62b68f", "#43a37a", "#2c8a65", "#1f7556", "#185f46", "#104733"],
  gray: ["#f7f8f6", "#f0f2ef", "#e5e8e4", "#dadeda", "#c8cec9", "#a4aca6", "#646e68", "#49524d", "#323935", "#1e2321"],
  dark: ["#dde3df", "#bac2bd", "#96a09a", "#6b756f", "#39413d", "#2f3633", "#262c29", "#1c211f", "#161a18", "#101312"],
} as const;

export const theme = createTheme({
  colors,
  primaryColor: "forest",
  primaryShade: 7,
  black: "#1e2321",
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: { fontWeight: "600" },
  components: {
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Tooltip: { defaultProps: { openDelay: 300, fz: "xs", multiline: true, maw: 280 } },
    InputWrapper: { styles: { label: { fontWeight: 500, marginBottom: 3 } } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Modal: { defaultProps: { centered: true, closeButtonProps: { "aria-label": "Close" } } },
    // As a `header`, it would be the page's second banner to a screen reader.
    ModalHeader: { defaultProps: { component: "div" } },
    Menu: { defaultProps: { shadow: "md", position: "bottom-end" } },
    Popover: { defaultProps: { shadow: "md" } },
  },
});

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-placeholder": colors.gray[6],
    "--line": colors.gray[2],
    "--sunken": colors.gray[0],
    "--hover": colors.gray[1],
    "--map-ground": "#e9ece8",
    "--accent": colors.forest[7],
    "--accent-wash": colors.forest[0],
  },
  dark: {
    "--mantine-color-placeholder": colors.dark[2],
    "--line": colors.dark[5],
    "--sunken": colors.dark[8],
    "--hover": colors.dark[6],
    "--map-ground": colors.dark[9],
    "--accent": colors.forest[3],
    "--accent-wash": "#1f332a",
  },
});
