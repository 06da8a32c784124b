/** Something that is being waited for. */
export interface Step {
  readonly text: string;
  readonly seconds: number;
}
