from debrief.models.debrief import Answer, Debrief, Phase, Prompt
from debrief.models.export import Export
from debrief.models.framework import OwnFramework
from debrief.models.revision import Revision

__all__ = ["Answer", "Debrief", "Export", "OwnFramework", "Phase", "Prompt", "Revision"]
