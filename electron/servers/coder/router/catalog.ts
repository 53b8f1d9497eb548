import type { Tool } from '../../host/tool';
import { discoverTools } from './discover-tools';
import { getCapabilities } from './get-capabilities';
import { getToolDetails } from './get-tool-details';
import { invokeReadTool, invokeTool } from './invoke-tool';

export const routerTools: Tool[] = [getCapabilities, discoverTools, getToolDetails, invokeReadTool, invokeTool];
