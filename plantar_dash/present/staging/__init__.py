"""Where everything stands on a slide. The screen, the PDF and the PowerPoint file all follow this one arrangement."""
