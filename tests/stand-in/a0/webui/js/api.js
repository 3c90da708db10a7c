let token;

export function getCsrfToken() {
  token ??= fetch("/api/csrf_token").then(async (response) => (await response.json()).token);
  return token;
}

/** Takes an endpoint with or without `/api` in front. */
export async function fetchApi(endpoint, request = {}) {
  const headers = { ...request.headers, "X-CSRF-Token": await getCsrfToken() };
  return fetch(`/api/${endpoint.replace(/^\/?(api\/)?/, "")}`, { ...request, headers });
}

export async function callJsonApi(endpoint, data) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetchApi(endpoint, { method: "POST", headers, body: JSON.stringify(data) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
