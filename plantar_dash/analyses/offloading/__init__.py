"""Whether footwear has relieved a foot. docs/offloading.md states the rule."""
