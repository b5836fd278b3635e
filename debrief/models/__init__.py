from debrief.models.debrief import Answer, Debrief, Phase, Prompt
from debrief.models.export import Export
from debrief.models.framework import OwnFramework

__all__ = ["Answer", "Debrief", "Export", "OwnFramework", "Phase", "Prompt"]
