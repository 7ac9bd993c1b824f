"""`acp_peer.py CONVERSATION HEARD` plays the agent's half of a recorded ACP conversation.

Each line of CONVERSATION is {"from": "client" or "agent", "message": ...}. At a client's line it
waits for the real client's next message and appends that to HEARD. A response gets the id of the
request that was last heard. An agent's message that is a string is printed as it is.
"""

import json
import sys

with open(sys.argv[1]) as conversation, open(sys.argv[2], "w", buffering=1) as heard:
    request_id = None
    for entry in map(json.loads, conversation):
        message = entry["message"]
        if entry["from"] == "client":
            line = sys.stdin.readline()
            heard.write(line)
            actual = json.loads(line)
            assert actual.get("method") == message.get("method"), f"unexpected {line}"
            request_id = actual["id"] if "method" in actual else request_id
        elif isinstance(message, str):
            print(message, flush=True)
        else:
            reply_to = {} if "method" in message else {"id": request_id}
            print(json.dumps(message | reply_to), flush=True)
    sys.stdin.read()
