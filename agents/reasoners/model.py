"""A language model as the reasoner."""

from agents.gateway import Gateway, Question
from agents.reasoners.contract import Brief, Decision
from agents.roles import Specialist
from agents.tools.registry import TOOLS

ROLE = """You are the {specialist} specialist of a restaurant's purchasing planner. {duty}
Choose one move: call one of `tools`, citing the ids of the evidence that it needs, or finish with a next step.
An engine does all the arithmetic, and you never give a number."""

DUTIES = {
    Specialist.DEMAND: "Find out whether demand has moved. Then ASK_INVENTORY if it has, or else ASK_PROCUREMENT.",
    Specialist.INVENTORY: "Find out whether stock and deliveries still cover the need. Then ASK_PROCUREMENT.",
    Specialist.PROCUREMENT: (
        "You must call optimise and then validate before you finish. "
        "Then REQUEST_HUMAN_APPROVAL if the evidence says needs_review, or else DONE."
    ),
}


class ModelReasoner:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self.name = gateway, gateway.config.model

    def decide(self, brief: Brief) -> Decision:
        tools = {tool: {"does": tool.label, "needs": TOOLS[tool].needs} for tool in brief.open_tools}
        question = Question(
            purpose=brief.specialist,
            run=brief.run,
            task=brief.task,
            instructions=ROLE.format(specialist=brief.specialist.label, duty=DUTIES[brief.specialist]),
            facts={**brief.model_dump(mode="json"), "tools": tools},
            choices={
                "tool": brief.open_tools or brief.specialist.tools,
                "evidence": [cited for tool in brief.open_tools for cited in brief.needed_by(tool)],
            },
        )
        return self._gateway.ask(question, Decision, brief.objection)
