"""Scenarios that show the drive and the organs: wounds, blood loss, effort and hunger."""
