import * as z from 'zod';
import type { Handoff } from '@shared/memory';
import { perCaller } from '../../host/per-caller';
import type { ToolContext } from '../../host/tool';
import { type Checkout, locate, type Place } from '../checkout';

export const projectPathField = z.string().min(1).describe('Absolute path of the project');

export const PAUSED_NOTICE = 'The user paused memory for this project. Carry on without it.';

const SHOWN_FILES = 20;

export function locateFor(context: ToolContext, projectPath: string): Place {
  const place = locate(projectPath);
  context.attributeTo(place.root);
  return place;
}

export function presentProject({ project, identity, root }: Checkout): object {
  const { key, name } = project ?? identity;
  return { key, name, root };
}

/** Leaves out what would only cost the model tokens. */
export function presentHandoff(handoff: Handoff): object {
  const { id, agent, created_at, git_branch, git_commit, stack, summary, next_actions, changed_count } = handoff;
  const changed_files = handoff.changed_files.slice(0, SHOWN_FILES);
  return {
    id,
    agent,
    created_at,
    git_branch,
    git_commit,
    stack,
    summary,
    next_actions,
    ...(changed_count > 0 && { changed_files }),
    ...(changed_count > changed_files.length && { changed_count }),
  };
}

/** The newest handoff that a connection has read or saved, by project id; by key for a project not yet stored. */
export const seenIn = perCaller(() => new Map<number | string, number>());
