/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import type { Services } from '../services';

export function debuggerRoutes(services: Services) {
  void services;
  return new Hono();
}
