import type { z } from 'zod';

/** What a tool gives: Markdown or text for the assistant to read, and the same as data. */
export interface Answer {
  text: string;
  data: object;
  /** It could not look, so that finding nothing means nothing. */
  isError?: boolean;
}

/** A tool that changes nothing. There is no other kind. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** It reads a live system, and not only what it is given. */
  isLive?: boolean;
  answer(input: z.infer<Input>): Promise<Answer>;
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool => tool;
