"""From the bytes of a teacher's file to our records and a receipt."""
