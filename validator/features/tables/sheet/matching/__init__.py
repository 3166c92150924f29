"""Works out which exported row each row of a workbook is, which are new, and which are gone. It reads no data.

A row's hidden mark follows it when it is sorted or renamed, and is copied with it. But a mark may be missing, or may
have stayed behind when only the visible cells were moved, so it counts only where the cells agree with it.
"""
