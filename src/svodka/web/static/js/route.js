// The address after "#": a page and its parameters, as in #/draft?view=all&story=12.

import { queryString } from "./api.js";

export function route() {
  const [page, query] = location.hash.slice(2).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), page: page || "draft" };
}

export const address = ({ page, ...values }) => `#/${page}${queryString(values)}`;

export function go(place) {
  location.hash = address(place);
}

/** One step back closes the pane, however many stories were read in it. */
export function openStory(story) {
  const place = route();
  if (place.story) location.replace(address({ ...place, story }));
  else go({ ...place, story });
}
