// Light or dark: the system's choice, until the reader makes another.

const Theme = {
  restore() {
    try {
      document.documentElement.style.colorScheme = localStorage.getItem("fogbench-theme") ?? "";
    } catch {
      // A browser may refuse storage to a page from disk.
    }
  },

  toggle() {
    const style = document.documentElement.style;
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : systemIsDark;
    style.colorScheme = isDark ? "light" : "dark";
    try {
      localStorage.setItem("fogbench-theme", style.colorScheme);
    } catch {
      // Then the choice lasts for this page only.
    }
  },
};
