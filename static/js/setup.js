// The browser's time zone is usually the kitchen's. Comparing through Intl matches Calcutta with Kolkata.

const canonical = (timeZone) => {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return null;
  }
};

const select = document.querySelector("[name=time_zone]");
const names = [...select.options].map(({ value }) => value);
const here = canonical();
select.value ||= names.includes(here) ? here : (names.find((name) => canonical(name) === here) ?? "");
