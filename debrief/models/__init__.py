from debrief.models.debrief import Answer, Debrief, Phase, Prompt
from debrief.models.export import Export

__all__ = ["Answer", "Debrief", "Export", "Phase", "Prompt"]
