/** In each answer, how often the host has found its history replaced. In a request, what the page was told first. */
export const GENERATION_HEADER = 'History-Generation';
