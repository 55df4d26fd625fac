agent:
  description: Tracks parcels, and changes who receives an order and where.
  instructions: A parcel, a package, a shipment and a delivery all mean an order.
