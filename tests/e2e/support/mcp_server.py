"""An MCP server on stdio. Its one tool, `ping`, returns its argument and $PING_SECRET."""

import json
import os
import sys

TOOL = {"name": "ping", "description": "Answers.", "inputSchema": {"type": "object"}}


def result_of(request):
    if request["method"] == "initialize":
        return {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "probe", "version": "1"},
        }
    if request["method"] == "tools/list":
        return {"tools": [TOOL]}
    if request["method"] == "tools/call":
        text = f"pong {sys.argv[1]} {os.environ['PING_SECRET']}"
        return {"content": [{"type": "text", "text": text}]}
    return {}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        response = {"jsonrpc": "2.0", "id": request["id"], "result": result_of(request)}
        print(json.dumps(response), flush=True)
