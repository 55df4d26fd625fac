// The customer's API, with their token. A token from `tokenUrl` is fetched again when it expires.

import { Problem, claimsOf, request } from "../common/http.js";

const RENEW_SECONDS = 30;

export class Client {
  #token;

  constructor({ base, token, tokenUrl }) {
    Object.assign(this, { base, tokenUrl });
    this.#token = token?.trim();
  }

  async token() {
    const expiring = claimsOf(this.#token)?.exp < Date.now() / 1000 + RENEW_SECONDS;
    if (this.tokenUrl && (!this.#token || expiring)) this.#token = await this.#fetchToken();
    if (!claimsOf(this.#token)?.sub) throw new Problem({ status: 401 });
    return this.#token;
  }

  async call(method, path, body) {
    const send = async () => request(new URL(path, this.base), { method, body, token: await this.token() });
    return send().catch((problem) => {
      if (problem.status !== 401 || !this.tokenUrl) throw problem;
      this.#token = null;
      return send();
    });
  }

  async #fetchToken() {
    const response = await fetch(this.tokenUrl, { cache: "no-store" }).catch(() => null);
    if (!response?.ok) throw new Problem({ status: response?.status ?? 0 });
    return (await response.text()).trim();
  }
}
